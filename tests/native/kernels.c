/* Plain C for the tests to bind. It knows nothing of noderef. */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ECHO(name, type)                         \
  type echo_##name(type value) { return value; } \
  int64_t via_##name(type (*callback)(type), type value) { return (int64_t)callback(value); }

ECHO(i8, int8_t)
ECHO(i16, int16_t)
ECHO(i32, int32_t)
ECHO(i64, int64_t)
ECHO(u8, uint8_t)
ECHO(u16, uint16_t)
ECHO(u32, uint32_t)
ECHO(u64, uint64_t)
ECHO(bool, bool)
ECHO(float, float)

double mix(float a, int8_t b, double c, uint16_t d) { return a * 1000.0 + b * 100 + c * 10 + d; }

int some_data = 1;

typedef struct point {
  float x, y;
} point;

typedef struct settings {
  int8_t shift;
  double scale;
  bool flip;
  int32_t mode;
  point origin;
  int16_t strides[3];
} settings;

point swap_point(point p) { return (point){p.y, p.x}; }

settings bump(settings s) {
  s.shift--, s.scale *= 2, s.flip = !s.flip, s.mode++, s.origin.y += 1, s.strides[2] += 1;
  return s;
}

void bump_in_place(settings* s) { *s = bump(*s); }

void scale(const settings* s, const float* in, float* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = (float)(in[i] * s->scale);
}

point map_point(point (*callback)(point, const point*, const char*, const int*, int), point p) {
  const int items[] = {7, 8, 9};
  return callback(p, &p, "text", items, 2);
}

static void* run_task(void* task) {
  (*(void (**)(void))task)();
  return NULL;
}

void on_thread(void (*task)(void)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_task, (void*)&task) == 0) pthread_join(thread, NULL);
}

static int (*stored)(int);
void store_callback(int (*callback)(int)) { stored = callback; }
int run_stored(int value) { return stored(value); }
