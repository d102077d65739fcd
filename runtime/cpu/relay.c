#include <rankwise/program.h>

/* A port is copied field by field, as the runtime has just written it. A wider load would wait for
 * those stores to leave the core, and so for every streaming store before them. */
void rw_relay(const rw_tile *tile, const rw_port *ports, rw_kernel *shared, const uint8_t *places,
              int count)
{
    rw_port own[RW_MAX_PORTS];
    for (int p = 0; p < count; p++) {
        const volatile rw_port *port = ports + places[p];
        own[p] = (rw_port){port->data, port->strides, port->ahead, port->primes};
    }
    shared(tile, own);
}
