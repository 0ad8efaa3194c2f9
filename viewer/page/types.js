// The shapes of the server's answers, for the type checker. docs/viewer-api.md says what they mean.

/**
 * @typedef {[number, number, number]} Point
 * @typedef {{shape: string, size: Point, colour?: number, labelled: boolean}} Look
 * @typedef {{points: Point[], triangles: number[], lines: number[], boxes: number[], colour?: number,
 *     overlay?: string}} Mesh
 * @typedef {{title: string, min: number, max: number, guides: number[]}} Chart
 * @typedef {{up: string, meshes: Mesh[], looks: Record<string, Look>, score?: string, flat?: boolean,
 *     chart?: Chart, other_look?: Look, legend?: boolean, events?: Record<string, string>,
 *     colour_names?: Record<string, number>, captions?: Caption[]}} Scenery
 * @typedef {{text: string, when?: string, subject?: string, sender?: string}} Caption
 * @typedef {{size: [number, number], columns: number, rows: number, cells: string, colours: number[], min: number,
 *     max: number}} Raster Its cells are two hexadecimal digits each.
 * @typedef {{name: string, role: string, team?: string, added_at?: number}} Agent
 * @typedef {Agent & {state: string, restarts: number, unlisted?: number}} Process
 * @typedef {{tick: number, label: string, places: Record<string, Point>}} Moment
 * @typedef {{path: string, text: string, value?: number, depends_on: string[], unused?: boolean,
 *     removable?: boolean}} Dial
 *
 * @typedef {object} Offer
 * @property {"aim" | "drag"} gesture
 * @property {string} entity
 * @property {string} label
 * @property {string} to
 * @property {string} performative
 * @property {string} subject
 * @property {[string, string]} fields
 * @property {number} [min]
 * @property {number} [max]
 * @property {Point[]} [region]
 *
 * @typedef {object} Lever
 * @property {string} field
 * @property {string} label
 * @property {string[]} more
 * @property {string[]} less
 * @property {number} [axis]
 * @property {boolean} inverted
 * @property {number} [button]
 * @property {boolean} click
 * @property {boolean} [turns]
 *
 * @typedef {object} Pad
 * @property {string} entity
 * @property {string} to
 * @property {string} performative
 * @property {string} subject
 * @property {Lever[]} levers
 * @property {string} [pointer]
 * @property {number} [direction]
 * @property {boolean} [awaited]
 * @property {string} [out]
 *
 * @typedef {object} Entity
 * @property {string} name
 * @property {string} kind
 * @property {Point} position
 * @property {string} [team]
 * @property {unknown} details
 * @property {Look} [look]
 * @property {Point} [heading]
 * @property {number} [gauge]
 * @property {boolean} [faded]
 * @property {Point[]} [path]
 * @property {string} [link]
 * @property {boolean} [fixture]
 * @property {Point[]} [outline]
 * @property {Record<string, number>} [levels]
 * @property {Point} [up]
 * @property {string} [overlay]
 * @property {Moment} [moment]
 * @property {Raster} [raster]
 * @property {Point[]} [segments]
 * @property {string} [label]
 * @property {unknown} [place]
 * @property {boolean} [hidden]
 *
 * @typedef {object} Run
 * @property {"live" | "trace"} mode
 * @property {string} name
 * @property {string} world
 * @property {number} seed
 * @property {number} tick_rate
 * @property {Scenery} scenery
 * @property {Agent[]} agents
 * @property {(Agent & {spawns?: boolean})[]} [entries]
 * @property {string[]} routine
 * @property {number} [first_tick]
 * @property {number} [last_tick]
 * @property {boolean} [complete]
 * @property {string} [recording]
 *
 * @typedef {object} Message
 * @property {number} id
 * @property {number} tick
 * @property {number} round
 * @property {string} performative
 * @property {string} sender
 * @property {string} receiver
 * @property {string | null} conversation
 * @property {number | null} in_reply_to
 * @property {string} subject
 * @property {string} [protocol]
 * @property {number} [reply_by]
 * @property {unknown} content
 * @property {string[]} [lost]
 * @property {string} [undelivered]
 * @property {unknown} [rejected]
 *
 * @typedef {object} Frame The world at one tick.
 * @property {number} tick
 * @property {string} digest
 * @property {unknown} metrics
 * @property {Entity[]} entities
 * @property {string[]} agents_down
 * @property {number} [unlisted]
 * @property {string[]} [spawned]
 * @property {string[]} [removed]
 * @property {string[]} [waiting_for]
 * @property {Process[]} [processes]
 * @property {Offer[]} [offers]
 * @property {Dial[]} [dials]
 * @property {Pad[]} [pads]
 *
 * @typedef {"running" | "paused" | "ended" | "lost" | "disconnected"} State
 * @typedef {import("./live.js").Live | import("./playback.js").Playback} Feed
 */

export {};
