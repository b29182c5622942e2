//! Plain elements as functions. Unlike a `view!` at each use, they are compiled once.

use leptos::prelude::*;

pub fn text(class: &'static str, text: &str) -> AnyView {
    view! { <p class=class>{text.to_owned()}</p> }.into_any()
}

pub fn button(class: &'static str, label: &str, act: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| act()>{label.to_owned()}</button> }.into_any()
}

pub fn boxed(class: &'static str, views: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{views}</div> }.into_any()
}
