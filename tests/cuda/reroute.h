/* Sending the calls of tests that were written for the CPU to the GPU. */
#ifndef TESTS_REROUTE_H
#define TESTS_REROUTE_H

/* For tests that put their tensors on devices themselves. */
void stop_rerouting(void);

#endif
