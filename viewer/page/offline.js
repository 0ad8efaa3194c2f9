// A service worker. It asks the server for each of the page's files, and uses the copy that ending.js has kept only if
// the server has gone. A proxy reports that with a status from 500 on.

/** @param {Request} request */
async function answer(request) {
    const response = await fetch(request).catch(() => Response.error());
    const hasGone = response.type === "error" || response.status >= 500;
    return (hasGone && (await caches.match(request, { cacheName: "muster-page", ignoreSearch: true }))) || response;
}

addEventListener("fetch", (/** @type {any} */ event) => {
    if (event.request.method === "GET" && /(\/|\.(js|css|svg))$/.test(new URL(event.request.url).pathname)) {
        event.respondWith(answer(event.request));
    }
});
