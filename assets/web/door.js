// A typed code loads the page afresh, so that a proxy can send the phone to the room's own server.

export default function ({ data }) {
  const lang = JSON.parse(data);
  document.onsubmit = (event) => {
    if (!event.target.matches(".door")) return;
    event.preventDefault();
    const room = event.target.elements.code.value.normalize("NFKC").replace(/[\s-]/g, "").toUpperCase();
    location.search = new URLSearchParams(lang ? { lang, room } : { room });
  };
}
