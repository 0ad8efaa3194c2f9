// The server goes when the run does. So that a reload still shows the result, the tab keeps how the run ended, and the
// browser keeps the page's own files, which offline.js serves when nothing else does.
/** @import {Run} from "./types.js" */
import { token } from "./api.js";

const KEY = "muster-ending";
const KEPT_MESSAGES = 500;
/** Tells this run from another on the same port. It is a checksum, so that the token itself is kept nowhere. */
const RUN_ID = [...token].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);

/** A browser may refuse this, as in a private window. The page then works as before, but for the reload. */
export async function keepPage() {
    try {
        if (await navigator.serviceWorker.register("offline.js")) {
            const names = performance.getEntriesByType("resource").map(({ name }) => name);
            const cache = await caches.open("muster-page");
            await cache.addAll([...new Set([".", ...names.filter((name) => /\.(js|css|svg)$/.test(name))])]);
        }
    } catch (error) {
        console.info(`A reload after the run's end will not work: ${error}`);
    }
}

/**
 * A tab has room for a few megabytes, so it keeps its last run only. If that is too little, it keeps the result
 * without the scene.
 * @param {Run} run
 * @param {{messages: unknown[]}} now The last answer of /api/now, with all the messages that the page holds.
 */
export function keepEnding(run, now) {
    const whole = { run, now: { ...now, messages: now.messages.slice(-KEPT_MESSAGES) } };
    const bare = {
        run: { ...run, agents: [], scenery: { ...run.scenery, meshes: [] } },
        now: { ...now, entities: [], messages: [], processes: undefined, history: undefined },
    };
    for (const ending of [whole, bare]) {
        try {
            sessionStorage.setItem(KEY, JSON.stringify({ id: RUN_ID, ...ending }));
            return;
        } catch (error) {
            console.info(`The run's end is not kept whole: ${error}`);
        }
    }
}

/** @returns {{run: Run, now: any} | undefined} What keepEnding() was given, if this tab has seen the run end. */
export function keptEnding() {
    try {
        const ending = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
        return ending?.id === RUN_ID ? ending : undefined;
    } catch {
        return undefined;
    }
}
