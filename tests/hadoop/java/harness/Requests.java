package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Turns a group, an AM or a stage into Hadoop's records. */
final class Requests {
  private Requests() {}

  /** A resource type that is not declared is left out, as when Hadoop reads it off the wire. */
  static Resource size(JsonNode spec) {
    Resource size = Resource.newInstance(spec.get("memory_mb").asLong(), spec.path("vcores").asInt(1));
    spec.path("resources").fields().forEachRemaining(custom -> {
      if (ResourceUtils.getResourceTypes().containsKey(custom.getKey())) {
        size.setResourceValue(custom.getKey(), custom.getValue().asLong());
      }
    });
    return size;
  }

  /** Asks for {@code count} containers at each place of the spec's locality, and anywhere. */
  static List<ResourceRequest> of(JsonNode spec, int priority, int count, Map<String, Node> nodesByName) {
    JsonNode locality = spec.path("locality");
    boolean relaxed = !locality.path("strict").asBoolean();
    Map<String, Boolean> mayRunAt = new LinkedHashMap<>();
    for (JsonNode name : locality.path("nodes")) {
      Node node = nodesByName.get(name.asText());
      if (node == null) continue;
      mayRunAt.put(node.id.getHost(), true);
      mayRunAt.put(node.rack, relaxed);
    }
    locality.path("racks").forEach(rack -> mayRunAt.put("/" + rack.asText(), true));
    mayRunAt.put(ResourceRequest.ANY, relaxed);

    List<ResourceRequest> requests = new ArrayList<>();
    mayRunAt.forEach((place, mayRun) -> {
      // Hadoop takes a label only on the request for any node, and copies it to the others.
      String label = place.equals(ResourceRequest.ANY) ? spec.path("label").asText(null) : null;
      requests.add(ResourceRequest.newInstance(Priority.newInstance(priority), place, size(spec), count, mayRun, label));
    });
    return requests;
  }
}
