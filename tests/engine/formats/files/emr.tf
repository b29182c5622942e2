variable "cores" {
  default = 3
}

resource "aws_emr_cluster" "main" {
  core_instance_group {
    instance_type  = "m5.2xlarge"
    instance_count = var.cores # for now
  }
  configurations_json = jsonencode([{
    Properties = {
      "yarn.scheduler.capacity.root.queues"         = "etl,adhoc"
      "yarn.scheduler.capacity.root.etl.capacity"   = 70
      "yarn.scheduler.capacity.root.adhoc.capacity" = "30"
    }
    Classification = "capacity-scheduler"
  }])
}
