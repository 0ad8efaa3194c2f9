#include "broker/server/records.h"

#include "support/unit.h"

#include <string.h>

enum { SALT = 7, SYNCED = 2, ENTRIES = 4 };

/* Two entries, a sync mark, and two entries that were not synced. */
typedef struct {
    buffer_t file;
    size_t ends[ENTRIES];
    size_t mark_end;
    arena_t arena;
    records_t read;
    problem_t problem;
} written_t;

static written_t written_new(void)
{
    written_t self = {0};
    for (int i = 0; i < ENTRIES; i++) {
        records_add_entry(&self.file, SALT, &(journal_entry_t){.sequence = i + 1});
        self.ends[i] = self.file.size;
        if (i + 1 == SYNCED) {
            records_add_mark(&self.file, SALT, self.file.size);
            self.mark_end = self.file.size;
        }
    }
    return self;
}

static bool read_up_to(written_t *self, size_t size, uint64_t salt)
{
    return records_read(&self->arena, (bytes_t){self->file.data, size}, 0, salt, &self->read, &self->problem);
}

static size_t count_before(const written_t *self, size_t place)
{
    size_t count = 0;
    while (count < ENTRIES && self->ends[count] <= place) {
        count++;
    }
    return count;
}

static void written_release(written_t *self)
{
    buffer_release(&self->file);
    arena_release(&self->arena);
}

START_TEST(cut_anywhere_leaves_the_whole_entries)
{
    written_t written = written_new();
    for (size_t size = 0; size <= written.file.size; size++) {
        ck_assert(read_up_to(&written, size, SALT));
        ck_assert_uint_eq(written.read.count, count_before(&written, size));
    }
    written_release(&written);
}
END_TEST

/* The disk may have written the later of two unsynced entries, and not the earlier. */
START_TEST(changed_byte_is_damage_before_a_mark_and_a_torn_end_after_it)
{
    written_t written = written_new();
    for (size_t place = 0; place < written.file.size; place++) {
        written.file.data[place] ^= 1;
        bool is_read = read_up_to(&written, written.file.size, SALT);
        ck_assert_int_eq(is_read, place >= written.ends[SYNCED - 1]);
        ck_assert(is_read ? written.read.count == count_before(&written, place)
                          : strstr(written.problem.text, "damaged at byte") != NULL);
        written.file.data[place] ^= 1;
    }
    written_release(&written);
}
END_TEST

START_TEST(zeros_and_the_records_of_another_file_are_a_torn_end)
{
    written_t written = written_new();
    ck_assert(read_up_to(&written, written.file.size, SALT + 1));
    ck_assert_uint_eq(written.read.end, 0);
    memset(written.file.data + written.mark_end, 0, written.file.size - written.mark_end);
    ck_assert(read_up_to(&written, written.file.size, SALT));
    ck_assert_uint_eq(written.read.end, written.mark_end);
    written_release(&written);
}
END_TEST

START_TEST(missing_entry_is_refused)
{
    written_t written = written_new();
    records_add_entry(&written.file, SALT, &(journal_entry_t){.sequence = ENTRIES + 2});
    ck_assert(read_up_to(&written, written.file.size, SALT));
    ck_assert(!records_skip(&written.read, 1, &written.problem));
    ck_assert_str_eq(written.problem.text, "the journal is damaged: its entry 5 is missing");
    written_release(&written);
}
END_TEST

UNIT_TESTS(cut_anywhere_leaves_the_whole_entries, changed_byte_is_damage_before_a_mark_and_a_torn_end_after_it,
           zeros_and_the_records_of_another_file_are_a_torn_end, missing_entry_is_refused)
