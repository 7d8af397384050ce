// A worker whose timer is not slowed down in a hidden tab, as the page's own are. It keeps the player connected.
setInterval(() => postMessage(null), 100);
