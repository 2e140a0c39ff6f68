// Delays each message to and from the server, and counts those on their way.

window.line = { latency: 0, inFlight: 0, stirred: 0, asked: -Infinity };
const later = (deliver) => {
  line.inFlight++;
  setTimeout(() => {
    line.inFlight--;
    line.stirred = performance.now();
    deliver();
  }, line.latency / 2);
};
line.hold = () => (line.held = []);
line.release = () => {
  for (const send of line.held) send();
  line.held = null;
};
window.WebSocket = class extends WebSocket {
  send(data) {
    line.asked = performance.now(); // until the server says something
    line.held ? line.held.push(() => super.send(data)) : later(() => super.send(data));
  }
  addEventListener(type, listener) {
    const slow = (event) => {
      line.asked = -Infinity;
      later(() => listener(event));
    };
    super.addEventListener(type, type === "message" ? slow : listener);
  }
};
