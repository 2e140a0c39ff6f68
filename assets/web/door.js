// A typed code loads the page afresh, so that a proxy can send the phone to the room's own server.
// The form does that by itself until this script has loaded. This keeps the visitor's settings, and
// gives the proxy a plain first letter.

export default function () {
  document.onsubmit = (event) => {
    if (!event.target.matches(".door")) return;
    event.preventDefault();
    const query = new URLSearchParams(location.search);
    query.set("room", event.target.elements.code.value.normalize("NFKC").trim());
    location.search = query;
  };
}
