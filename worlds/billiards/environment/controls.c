#include "environment/billiards.h"

#include "common/observe.h"

#include <muster/alloc.h>
#include <muster/maths.h>

static offer_t offer_of(gesture_t gesture, const char *player, const char *label, const type_t *subject, arena_t *arena)
{
    const char **fields = ARENA_NEW(arena, const char *, 2);
    fields[0] = subject->fields[0].key.text;
    fields[1] = subject->fields[1].key.text;
    return (offer_t){.gesture = gesture,
                     .entity = player,
                     .label = arena_format(arena, "%s: %s", player, label),
                     .to = player,
                     .performative = performative_name(MUSTER_REQUEST),
                     .subject = subject->name,
                     .fields = {fields, 2}};
}

/* The player whose turn it is goes first. While the balls roll, the other may be able to strike too. */
static bool find_human_striker(const billiards_t *self, ball_t *out, arena_t *arena)
{
    for (size_t i = 0; i < BILLIARDS_PLAYERS; i++) {
        *out = (ball_t)((self->state.board.turn + i) % BILLIARDS_PLAYERS);
        bool is_own_turn = self->state.phase == PHASE_AIMING && i == 0;
        if (self->is_human[*out] &&
            (is_own_turn || (self->state.phase == PHASE_ROLLING &&
                             !billiards_extra_strike_refusal(self, self->players[*out], arena)))) {
            return true;
        }
    }
    return false;
}

static void add_offers(const billiards_t *self, controls_t *controls, arena_t *arena)
{
    ball_t cue = BALL_WHITE;
    if (!find_human_striker(self, &cue, arena)) {
        return;
    }
    offer_t *offers = controls->offers.items = ARENA_NEW(arena, offer_t, 2);
    controls->offers.count = self->in_hand[cue] && self->state.phase == PHASE_AIMING ? 2 : 1;
    offers[0] = offer_of(GESTURE_AIM, ball_name(cue), "aim and strike", STROKE_TYPE, arena);
    offers[0].has_min = offers[0].has_max = true;
    offers[0].max = self->book->layout.max_speed;
    offers[0].min = maths_min(billiards_table(self)->stop_speed, offers[0].max);
    offers[1] = offer_of(GESTURE_DRAG, ball_name(cue), "move the ball within the D", PLACEMENT_TYPE, arena);
    offers[1].has_region = true;
    offers[1].region.items = billiards_trace_d(self, 0, arena);
    offers[1].region.count = BILLIARDS_D_CORNERS;
}

static dial_t dial_of(rulebook_t *book, const clause_t *clause, bool is_number, arena_t *arena)
{
    dial_t dial = {.path = clause->path,
                   .text = clause->text,
                   .has_value = is_number,
                   .value = is_number ? sheet_value(book->sheet, clause->first_cell) : 0,
                   .unused = is_number && !book->has_effect[clause->first_cell],
                   .removable = clause->name != NULL};
    dial.depends_on.items = rulebook_dependencies(book, clause, arena, &dial.depends_on.count);
    return dial;
}

controls_t billiards_controls(const billiards_t *self, arena_t *arena)
{
    rulebook_t *book = self->book;
    situation_t situation = billiards_situation(self, arena);
    observe_situation(book, &situation);
    observe_board(book, &self->state.board);
    const struct {
        const clauses_t *clauses;
        bool is_number;
    } sections[] = {{&book->scoring, true}, {&book->protocol, false}, {&book->privileges, true},
                    {&book->table, true},   {&book->spots, false},    {&book->bumpers, false},
                    {&book->starts, false}, {&book->colours, true}};
    controls_t controls = {.dials.items = ARENA_NEW(arena, dial_t, book->cell_count + SHOT_BALLS)};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (size_t j = 0; j < sections[i].clauses->count; j++) {
            controls.dials.items[controls.dials.count++] =
                dial_of(book, &sections[i].clauses->items[j], sections[i].is_number, arena);
        }
    }
    add_offers(self, &controls, arena);
    return controls;
}
