//! Small services of the browser: the address, the focus, downloads and the offline copy.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, history, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlAnchorElement, HtmlElement};

/// The width below which web/styles/phone.css takes over.
const PHONE_WIDTH: i32 = 760;

pub(crate) fn fragment() -> Option<String> {
    Some(window().location().hash().ok()?.strip_prefix('#')?.to_owned())
}

/// After this, a reload opens the draft and not the link that it came from.
pub(crate) fn clear_fragment() {
    if fragment().is_some() {
        // Failing leaves the link in the address, which does no harm.
        history().replace_state_with_url(&JsValue::NULL, "", Some(&site())).ok();
    }
}

/// The page's address, without a query or a fragment.
pub(crate) fn site() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().to_owned()
}

pub(crate) fn is_embedded() -> bool {
    window().location().search().is_ok_and(|query| query == "?embed")
}

pub(crate) fn is_phone() -> bool {
    gloo::utils::body().client_width() < PHONE_WIDTH
}

pub(crate) fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub(crate) fn focus(id: &str) {
    if let Some(element) = element(id) {
        element.focus().ok();
    }
}

pub(crate) fn download(name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let url = ObjectUrl::from(Blob::new(bytes));
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    // Dropping the address revokes it, and the browser may not have read it yet.
    Timeout::new(60_000, || drop(url)).forget();
    Ok(())
}

pub(crate) async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}

/// Starts the service worker, which browsers offer only to HTTPS and loopback.
pub(crate) fn keep_offline() {
    if window().is_secure_context() && !is_embedded() {
        drop(window().navigator().service_worker().register("./service-worker.js"));
    }
}
