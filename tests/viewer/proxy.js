// A proxy on the loopback that does what JupyterHub's does: it takes a prefix off the path, and leaves the headers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";

/** Serves the running deployment through the proxy, until the test ends. Gives the URL that `muster view` prints. */
export async function viewThroughProxy(context) {
    const proxy = createServer((asked, answer) => {
        const path = asked.url.match(new RegExp(`^/user/ann/proxy/${port}(/.*)`))?.[1];
        if (!path) {
            answer.writeHead(404).end();
            return;
        }
        const options = { host: "127.0.0.1", port, path, method: asked.method, headers: asked.headers };
        const passed = request(options, (got) => got.pipe(answer.writeHead(got.statusCode, got.headers)));
        asked.pipe(passed.on("error", () => answer.destroy()));
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const address = `http://hub.localhost:${proxy.address().port}/user/ann/proxy/{port}/`;
    const viewer = spawn(process.env.MUSTER, ["view", "--port", "0", "--proxy-url", address]);
    context.after(() => {
        viewer.kill("SIGINT");
        proxy.close().closeAllConnections();
    });
    const [url] = await once(createInterface(viewer.stdout), "line");
    const port = url.match(/proxy\/(\d+)/)[1];
    return url;
}
