// A small window shows one panel at a time, behind tabs. windows.css says when, and where each panel goes.
import { byId } from "./dom.js";

/** The buttons that open these panels in a large window. */
const SWITCHES = new Map(Object.entries({ editor: "open-editor", charts: "open-trends" }));
/** Parts that the user opens from elsewhere, as by a click in the scene, and the tab that has each. */
const PARTS = { inspector: "agents", inspected: "agents", letter: "mail", trends: "charts" };
const LEAST_STAGE_PX = 300;

/** @param {string} pane Empty to give the scene the whole window. */
function show(pane) {
    document.body.dataset.pane = pane;
    for (const tab of byId("tabs").querySelectorAll("button")) {
        tab.ariaPressed = String(tab.value === pane);
    }
}

/** @param {string} pane */
function choose(pane) {
    const opener = SWITCHES.get(pane);
    if (opener && byId(opener).ariaPressed === "false") {
        byId(opener).click();
    } else if (pane === document.body.dataset.pane) {
        show("");
        return;
    }
    show(pane);
}

for (const tab of byId("tabs").querySelectorAll("button")) {
    tab.addEventListener("click", () => choose(tab.value));
}
for (const [id, pane] of Object.entries(PARTS)) {
    const part = byId(id);
    const follow = () => {
        if (!part.closest("[hidden]")) {
            show(pane);
        } else if (id === "trends" && document.body.dataset.pane === pane) {
            show("");
        }
    };
    new MutationObserver(follow).observe(part, { attributeFilter: ["hidden"], childList: true });
}
// Whoever is asked to play needs the scene most, so the first prompt puts away a panel that leaves it too little room.
const prompts = new ResizeObserver(() => {
    if (byId("prompts").clientHeight > 0) {
        prompts.disconnect();
        requestAnimationFrame(() => byId("stage").clientHeight < LEAST_STAGE_PX && show(""));
    }
});
prompts.observe(byId("prompts"));
show("agents");
