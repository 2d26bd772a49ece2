#include "output/publisher.h"

#include "base/queue.h"
#include "output/mqtt_link.h"

#include <errno.h>
#include <libavutil/mem.h>
#include <math.h>
#include <mosquitto.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* About 15,000 records. */
enum { MOST_QUEUED_BYTES = 4 << 20 };
static const double longest_pause_s = 4, first_frame_s = 3, patience_s = 3;
/* After a restart, a broker's subscribers need a moment to come back. */
static const double subscribers_s = 3;

typedef struct message {
    queue_item item;
    bool is_state;
    size_t size;
    char *topic; /* After the payload. */
    char payload[];
} message;

struct publisher {
    const camera_info *camera;
    const char *client_id, *will_topic;
    thread working;
    int wake;
    atomic_bool is_closing, is_away, has_overflowed;
    queue changes, records;

    pthread_mutex_t lock; /* For these, and for adding to `changes`. */
    message **states;
    int state_count;
    bool is_stale; /* The broker has missed changes, and needs all the states again. */

    /* The thread's. */
    mqtt_link link;
    message *sending;
    bool has_left; /* This connection has been given its last message. */
    double opened_s, records_due_s, give_up_s;
    long long reported_losses;
};

static message *make_message(const char *topic, const void *payload, size_t size, bool is_state) {
    const size_t topic_size = strlen(topic) + 1, bytes = sizeof(message) + size + topic_size;
    message *made = malloc(bytes);
    if (made) {
        *made = (message){{.bytes = bytes}, is_state, size, .topic = made->payload + size};
        memcpy(made->payload, payload, size);
        memcpy(made->topic, topic, topic_size);
    }
    return made;
}

static message *copy_of(const message *one) { return make_message(one->topic, one->payload, one->size, true); }

static int clear_queue(queue *items) {
    int count = 0;
    for (queue_item *old; (old = take_item(items, 0)); count++)
        free(old);
    return count;
}

/* These two need the lock. */
static message **find_state(const publisher *self, const char *topic) {
    for (int i = 0; i < self->state_count; i++)
        if (strcmp(self->states[i]->topic, topic) == 0)
            return &self->states[i];
    return NULL;
}

static bool set_state(publisher *self, const char *topic, const void *payload, size_t size) {
    message *latest = make_message(topic, payload, size, true), **place = find_state(self, topic);
    if (!latest || (!place && av_dynarray_add_nofree(&self->states, &self->state_count, latest) < 0)) {
        free(latest);
        return false;
    }
    if (place) {
        free(*place);
        *place = latest;
    }
    message *change = self->is_stale ? NULL : copy_of(latest);
    if ((self->is_stale = !change || !offer_item(&self->changes, &change->item, 0)))
        free(change);
    return true;
}

outcome publish_state(publisher *self, const char *topic, const void *payload, size_t size) {
    pthread_mutex_lock(&self->lock);
    const bool has_memory = set_state(self, topic, payload, size);
    pthread_mutex_unlock(&self->lock);
    eventfd_write(self->wake, 1);
    return has_memory ? DONE : out_of_memory();
}

static bool may_wait(const publisher *self) {
    return !self->camera->is_live && !self->is_away && !must_stop(self->camera->settings->reading.stop);
}

outcome publish_record(publisher *self, const char *topic, const char *text) {
    const camera_info *camera = self->camera;
    message *added = make_message(topic, text, strlen(text), false);
    if (!added)
        return out_of_memory();
    /* A recording waits for a broker that is there. Otherwise the oldest news makes room. */
    while (!offer_item(&self->records, &added->item, may_wait(self) ? 0.1 : 0)) {
        queue_item *oldest = may_wait(self) ? NULL : take_item(&self->records, 0);
        if (oldest && !atomic_exchange(&self->has_overflowed, true))
            send_warning(camera->warnings, "%s: the queue for the broker is full, so its oldest records are dropped",
                         camera->plan->name);
        if (oldest)
            count_loss(camera, LOST_MESSAGES);
        free(oldest);
    }
    eventfd_write(self->wake, 1);
    return DONE;
}

static void refresh_states(publisher *self) {
    pthread_mutex_lock(&self->lock);
    if (self->opened_s && seconds_now() > self->opened_s + first_frame_s) {
        self->opened_s = 0;
        if (!find_state(self, self->will_topic))
            set_state(self, self->will_topic, OFFLINE, strlen(OFFLINE));
    }
    if (self->is_stale)
        clear_queue(&self->changes);
    for (int i = 0; self->is_stale && i < self->state_count; i++) {
        message *again = copy_of(self->states[i]);
        if (again)
            force_item(&self->changes, &again->item);
    }
    self->is_stale = false;
    pthread_mutex_unlock(&self->lock);
}

/* False if there is nothing to send. */
static bool send_next(publisher *self, bool is_closing) {
    refresh_states(self);
    if (!self->sending)
        self->sending = (message *)take_item(&self->changes, 0);
    if (!self->sending && (is_closing || seconds_now() > self->records_due_s))
        self->sending = (message *)take_item(&self->records, 0);
    if (!self->sending && is_closing && !self->has_left) {
        self->sending = make_message(self->will_topic, OFFLINE, strlen(OFFLINE), true);
        self->has_left = true;
    }
    const message *next = self->sending;
    if (next)
        publish(&self->link, next->topic, next->payload, next->size, next->is_state);
    return next;
}

static void report_losses(publisher *self) {
    const long long lost = self->camera->health->lost[LOST_MESSAGES], count = lost - self->reported_losses;
    if (count)
        send_warning(self->camera->warnings, "%s: %lld record%s not reach the broker", self->camera->plan->name, count,
                     count == 1 ? " did" : "s did");
    self->reported_losses = lost;
    self->has_overflowed = false;
}

static void note_return(publisher *self) {
    self->camera->health->has_broker = true;
    if (!atomic_exchange(&self->is_away, false))
        return;
    self->records_due_s = seconds_now() + subscribers_s;
    send_warning(self->camera->warnings, "%s: the broker is back", self->camera->plan->name);
    report_losses(self);
}

static void note_absence(publisher *self) {
    self->camera->health->has_broker = false;
    if (!atomic_exchange(&self->is_away, true))
        send_warning(self->camera->warnings, "%s: %s: %s; trying again, and its records wait until then",
                     self->camera->plan->name, self->camera->settings->alerts.broker, self->link.trouble);
    pthread_mutex_lock(&self->lock);
    self->is_stale = true;
    pthread_mutex_unlock(&self->lock);
    if (self->sending && self->sending->is_state) {
        free(self->sending);
        self->sending = NULL;
    }
}

/* Once the camera has ended, the time runs out unless the broker keeps taking messages. */
static bool has_time(publisher *self) {
    if (self->is_closing)
        self->give_up_s = fmin(self->give_up_s, seconds_now() + patience_s);
    return seconds_now() < self->give_up_s;
}

/* True if all was sent, after the camera's end. */
static bool use_connection(publisher *self) {
    mqtt_link *link = &self->link;
    while (!*link->trouble && has_time(self)) {
        eventfd_read(self->wake, &(eventfd_t){0});
        const bool is_closing = self->is_closing;
        if (link->is_connected && !link->is_busy) {
            note_return(self);
            if (!send_next(self, is_closing) && is_closing)
                return true;
        }
        const bool was_busy = link->is_busy;
        serve_link(link, self->wake);
        if (was_busy && !link->is_busy) {
            free(self->sending);
            self->sending = NULL;
            self->give_up_s = must_stop(self->camera->settings->reading.stop) ? self->give_up_s : INFINITY;
        }
    }
    return false;
}

static void keep_publishing(void *arg) {
    publisher *self = arg;
    for (double pause_s = 0; has_time(self); pause_s = fmin(next_retry_s(pause_s), longest_pause_s)) {
        const double began_s = seconds_now();
        self->has_left = false;
        open_link(&self->link, self->camera->settings, self->client_id, self->will_topic, OFFLINE);
        const bool is_done = use_connection(self);
        if (*self->link.trouble)
            note_absence(self);
        close_link(&self->link, is_done);
        if (is_done)
            break;
        pause_s = seconds_now() > began_s + longest_retry_s ? 0 : pause_s;
        const double due_s = seconds_now() + pause_s;
        do
            pause_until(seconds_now() + 0.2, NULL);
        while (seconds_now() < due_s && !self->is_closing);
    }
    self->camera->health->has_broker = false;
}

outcome open_publisher(const camera_info *camera, const char *client_id, const char *will_topic, publisher **out) {
    publisher *self = *out = malloc(sizeof *self);
    if (!self)
        return out_of_memory();
    *self = (publisher){camera,
                        client_id,
                        will_topic,
                        .wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .opened_s = seconds_now(),
                        .give_up_s = INFINITY};
    start_queue(&self->changes, MOST_QUEUED_BYTES);
    start_queue(&self->records, MOST_QUEUED_BYTES);
    if (self->wake < 0 || mosquitto_lib_init() != MOSQ_ERR_SUCCESS)
        return fail(TRIPOD_FAILED, "cannot start to publish: %s", strerror(errno));
    return start_thread(&self->working, keep_publishing, self);
}

void close_publisher(publisher *self) {
    if (!self)
        return;
    self->is_closing = true;
    eventfd_write(self->wake, 1);
    join_thread(&self->working);
    self->camera->health->lost[LOST_MESSAGES] +=
        clear_queue(&self->records) + (self->sending && !self->sending->is_state);
    report_losses(self);
    clear_queue(&self->changes);
    destroy_queue(&self->changes);
    destroy_queue(&self->records);
    free(self->sending);
    for (int i = 0; i < self->state_count; i++)
        free(self->states[i]);
    av_free(self->states);
    if (self->wake >= 0)
        close(self->wake);
    free(self);
}
