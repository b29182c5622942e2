//! The ways to bring files: pick them, paste them, or fetch them from a live cluster with curl.

use leptos::html;
use leptos::prelude::*;

use super::reading::Reading;
use crate::ui::use_store;
use crate::ui::widgets::{Disclosure, Icon, TextField, copy_text, picked_files, picked_folder};

const FORMATS: &str = "capacity-scheduler.xml, fair-scheduler.xml, yarn-site.xml, resource-types.xml · Ambari, Cloudera, EMR and \
    Dataproc configurations · spark-submit and flink run lines · ResourceManager replies and logs · Spark event logs · MapReduce .jhist files · the output of yarn node, application and queue · SLS, Rumen, SYNTH and SWIM workloads · a CSV of jobs";
const CSV_EXAMPLE: &str = "name,user,queue,submit_s,tasks,memory_mb,vcores,duration_s\n\
    nightly,etl,default,0,200,2048,1,45\nreport,ana,default,120,20,4096,1,90";

/// The name of each reply's file, and its path. A running app has no time of finishing, so it takes a
/// request of its own. That comes first: an app that ends between the two is then in both, not in neither.
const REPLIES: [(&str, &str); 7] = [
    ("info", "info"),
    ("scheduler", "scheduler"),
    ("scheduler-conf", "scheduler-conf"),
    ("nodes", "nodes"),
    ("get-node-labels", "get-node-labels"),
    ("apps-running", "apps?states=ACCEPTED,RUNNING"),
    ("apps", "apps?finishedTimeBegin=$(( ($(date +%s) - 86400) * 1000 ))"),
];

pub fn sources(reading: Reading) -> AnyView {
    let (file_picker, folder_picker) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let pasted = RwSignal::new(String::new());
    folder_picker.on_load(|input| _ = input.set_attribute("webkitdirectory", ""));
    let read_pasted = move |_| {
        reading.add_text(&pasted.get_untracked());
        pasted.set(String::new());
    };
    view! {
        <div class="import-well">
            <div class="row">
                <button type="button" class="button" on:click=move |_| file_picker.get_untracked().into_iter().for_each(|input| input.click())>
                    <Icon name="upload" />
                    "Choose files"
                </button>
                <button type="button" class="button" on:click=move |_| folder_picker.get_untracked().into_iter().for_each(|input| input.click())>
                    "Choose a folder"
                </button>
            </div>
            <input type="file" multiple hidden node_ref=file_picker on:change=move |event| reading.add(picked_files(&event)) />
            <input type="file" hidden node_ref=folder_picker on:change=move |event| reading.add(picked_folder(&event)) />
            <p>"or drop files, folders or archives here. Nothing is uploaded, and passwords and host names are left out."</p>
            <p class="muted small">{FORMATS}</p>
        </div>
        <div class="import-paste">
            <TextField label="Or paste a file's text, or a link" multiline=true value=pasted on_change=move |text| pasted.set(text) />
            <button type="button" class="button" disabled=move || pasted.read().trim().is_empty() on:click=read_pasted>"Read the text"</button>
        </div>
        <div>
            <Disclosure title="From a live cluster">{curl_lines()}</Disclosure>
            <Disclosure title="What a CSV of jobs looks like">
                <pre tabindex="0">{CSV_EXAMPLE}</pre>
                <p class="muted small">"duration_s is one task's time, and the only column that is needed. Dates, and units such as 4 GB or 5 min, are read too. A row with executors, executor_memory or executor_cores is a Spark job, and its duration is the whole job's."</p>
            </Disclosure>
        </div>
    }
    .into_any()
}

fn curl_lines() -> AnyView {
    let store = use_store();
    let curl =
        |(name, path)| format!("curl -fsSL --negotiate -u : -o {name}.json \"$RM/ws/v1/cluster/{path}\"\n");
    let lines = format!("RM=http://resourcemanager:8088\n{}", REPLIES.map(curl).concat());
    let shown = lines.clone();
    view! {
        <p>"These commands fetch its version, queues, nodes and labels, and the apps that are running or \
            ended in the last day. Put in your ResourceManager's address, run them as a YARN admin, and \
            drop the files here."</p>
        <pre tabindex="0">{shown}</pre>
        <div class="row">
            <button type="button" class="button small" on:click=move |_| copy_text(store, "The curl commands", &lines)>"Copy the commands"</button>
            <span class="muted small">"Add yarn-site.xml. If scheduler-conf fails, as it does on most clusters, add capacity-scheduler.xml or fair-scheduler.xml too."</span>
        </div>
    }
    .into_any()
}
