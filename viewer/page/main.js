/** @import {Run} from "./types.js" */
import { explain, get } from "./api.js";
import { Causes } from "./causes.js";
import { Charts } from "./charts.js";
import { TeamColours } from "./colours.js";
import { Diagram } from "./diagram.js";
import { byId, setText, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { keptEnding } from "./ending.js";
import { Events } from "./events.js";
import { bindCommands, bindFlight } from "./input.js";
import { Inspector } from "./inspector.js";
import { Letter } from "./letter.js";
import { Live } from "./live.js";
import { Moments } from "./moments.js";
import { Move } from "./move.js";
import { Overlays } from "./overlays.js";
import { Place } from "./place.js";
import { onScreen, Playback, traceReel } from "./playback.js";
import { bindPointer } from "./pointer.js";
import { Population } from "./population.js";
import { Roster } from "./roster.js";
import { Score } from "./score.js";
import { Selection } from "./selection.js";
import { openRenderer, Stage } from "./stage.js";
import { Steering } from "./steering.js";
import { Transport } from "./transport.js";
import { Trends } from "./trends.js";

/** Text that changes faster cannot be read. */
const PANEL_MS = 120;

/**
 * @param {string} title
 * @param {string} advice
 */
function showObstacle(title, advice) {
    setText(byId("obstacle-title"), title);
    setText(byId("obstacle-advice"), advice);
    byId("obstacle").hidden = false;
}

function toggleHelp() {
    const help = /** @type {HTMLDialogElement} */ (byId("help"));
    if (help.open) {
        help.close();
    } else {
        help.showModal();
    }
}

function toggleFullScreen() {
    const change = document.fullscreenElement ? document.exitFullscreen() : byId("theatre").requestFullscreen();
    change.catch(() => toast("This browser does not allow full screen here."));
}

/** Joins the feed to the scene and the panels. */
class Viewer {
    /** @type {Stage | undefined} It needs the first frame. */
    #stage;
    /** @type {Move | undefined} It needs the stage. */
    #move;
    /** @type {Steering | undefined} So does this. */
    #steering;
    #renderer = openRenderer();
    #selection = new Selection(() => this.#refresh());
    #drawing = false;
    #writing = false;
    #run;
    #feed;
    #colours;
    #score;
    #transport;
    #moments;
    #panels;
    #population;
    #place;

    /** @param {Run} run */
    constructor(run) {
        const changed = () => this.#refresh();
        const selection = this.#selection;
        const feed = run.mode === "live" ? new Live(run, changed) : new Playback(run, traceReel(run), changed);
        const colours = new TeamColours(run.agents, run.scenery.legend === true);
        this.#run = run;
        this.#feed = feed;
        this.#population = run.mode === "trace" ? new Population(run) : undefined;
        this.#colours = colours;
        this.#score = new Score(run, colours);
        this.#transport = new Transport(run, feed);
        this.#moments = new Moments(run, feed, (point) => this.#stage?.camera.closeIn(this.#stage.axes.toView(point)));
        this.#place = new Place(feed, selection);
        this.#panels = [
            this.#place,
            this.#moments,
            new Editor(run, feed),
            new Inspector(run, feed, selection),
            new Roster(run, feed, selection, colours),
            new Letter(feed, selection),
            new Causes(feed, selection),
            new Events(run, feed, colours),
            new Diagram(run, feed, selection, colours),
            new Trends(run, feed, colours),
            ...(run.scenery.chart ? [new Charts(run.scenery.chart, run, feed, selection, colours)] : []),
        ];
    }

    start() {
        const { name, world, seed, mode } = this.#run;
        document.title = `${name} · Muster`;
        setText(byId("run-name"), name);
        setText(byId("run-facts"), [mode, ...(world === name ? [] : [world]), `seed ${seed}`].join(" · "));
        document.body.classList.toggle("flat", this.#run.scenery.flat === true);
        if (!this.#renderer) {
            showObstacle("The scene cannot be drawn", "It needs WebGL and three.js. The panels work without them.");
        }
        new ResizeObserver(() => this.#redraw()).observe(byId("stage"));
        byId("full-screen").addEventListener("click", toggleFullScreen);
        const feed = this.#feed;
        bindCommands({
            p: () => onScreen(feed).pause(),
            u: () => onScreen(feed).resume(),
            ".": () => onScreen(feed).step(),
            ",": () => (feed instanceof Playback ? feed : feed.rewind()).step(-1),
            f1: toggleFullScreen,
            h: toggleHelp,
            escape: () => (byId("help").matches("[open]") ? toggleHelp() : this.#selection.clear()),
        });
        feed.start();
        this.#place.restore();
    }

    /** @param {Stage} stage */
    #bindCamera(stage) {
        const redraw = () => this.#redraw();
        const then = (/** @type {() => void} */ change) => () => {
            change();
            redraw();
        };
        const reset = then(() => {
            stage.following = false;
            stage.camera.reset();
        });
        const follow = then(() => this.#toggleFollowing(stage));
        const print = () => {
            const text = stage.camera.describe(stage.axes);
            console.info(text);
            toast(text);
        };
        bindCommands({ r: reset, t: then(() => stage.camera.resetOrientation()), c: print, f: follow });
        bindFlight(stage.camera, redraw);
        bindPointer(stage, this.#selection, this.#move, redraw);
        byId("home").addEventListener("click", reset);
        byId("follow").addEventListener("click", follow);
        byId("replay").addEventListener("click", () => onScreen(this.#feed) === this.#feed && reset());
        byId("canvas").addEventListener(
            "webglcontextrestored",
            then(() => stage.invalidate()),
        );
    }

    /**
     * With nothing selected, it follows what the user steers.
     * @param {Stage} stage
     */
    #toggleFollowing(stage) {
        stage.following = !stage.following;
        toast(stage.following ? "The camera follows the selection." : "The camera is free.");
        if (stage.following) {
            this.#selection.set({ name: this.#selection.name ?? this.#steering?.entity });
        }
    }

    #refresh() {
        this.#redraw();
        if (!this.#writing) {
            this.#writing = true;
            setTimeout(() => this.#write(), this.#feed.state === "running" ? PANEL_MS : 0);
        }
    }

    #write() {
        this.#writing = false;
        this.#population?.follow(this.#feed.frame);
        this.#panels.forEach((panel) => panel.update());
        this.#score.show(onScreen(this.#feed));
    }

    #redraw() {
        if (!this.#drawing) {
            this.#drawing = true;
            requestAnimationFrame(() => this.#draw());
        }
    }

    #draw() {
        this.#drawing = false;
        if (!this.#stage && this.#renderer && this.#feed.frame) {
            const overlays = new Overlays(() => this.#redraw());
            const first = (this.#feed instanceof Playback && this.#feed.opening) || this.#feed.frame;
            this.#stage = new Stage(this.#renderer, this.#run, first, this.#colours, overlays);
            if (this.#feed instanceof Live) {
                this.#move = new Move(this.#feed, this.#stage, () => this.#redraw());
                this.#steering = new Steering(this.#feed, this.#stage, this.#selection);
            }
            this.#bindCamera(this.#stage);
        }
        this.#transport.update();
        if (this.#stage) {
            if (this.#stage.draw(onScreen(this.#feed), this.#selection)) {
                this.#redraw();
            }
            byId("follow").ariaPressed = String(this.#stage.following);
            this.#moments.draw(this.#stage);
            this.#move?.draw();
            this.#steering?.draw();
        }
    }
}

byId("open-help").addEventListener("click", toggleHelp);
byId("close-help").addEventListener("click", toggleHelp);
Promise.resolve(keptEnding()?.run ?? get("run")).then(
    (run) => new Viewer(run).start(),
    (error) => {
        setText(byId("state"), "Disconnected");
        document.body.dataset.state = "disconnected";
        showObstacle("The run cannot be opened", explain(error));
    },
);
