//! Following an element's width.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::ResizeObserver;

/// Keeps `width_px` at the inner width of `element`, for as long as the caller is mounted.
pub fn watch_width(element: NodeRef<html::Div>, width_px: RwSignal<f64>) {
    Effect::new(move |_| {
        let element = element.get()?;
        let measured = element.clone();
        let measure = move || {
            let width = f64::from(measured.client_width());
            // A change of layout within the observer's own call would be reported as an error.
            request_animation_frame(move || _ = (width > 0.0).then(|| width_px.try_set(width)));
        };
        width_px.set(f64::from(element.client_width()).max(1.0));
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        let watching = StoredValue::new_local((observer, measure));
        on_cleanup(move || _ = watching.try_with_value(|(observer, _)| observer.disconnect()));
        Some(())
    });
}
