// Ping-pong, all-reduce, all-to-all and one-sided operations, each checked against arithmetic.
// Usage: mpi_checks [all | allreduce | abort | deadlock] [BYTES] [ROUNDS]

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int rank, ranks;
static long wrong;
static long bytes_sent;  // the least that any algorithm must move

static uint32_t word_of(int from, int to, size_t index) {
  return (uint32_t)from * 2654435761U + (uint32_t)to * 40503U + (uint32_t)index;
}

static void ping_pong(size_t words) {
  const int peer = (rank + ranks / 2) % ranks, leads = rank < ranks / 2;
  uint32_t* const buffer = calloc(words, sizeof *buffer);
  for (int turn = 0; turn < 2; ++turn) {
    if (turn == leads) {
      MPI_Recv(buffer, (int)words, MPI_UINT32_T, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      for (size_t index = 0; index < words; ++index)
        wrong += buffer[index] != word_of(peer, rank, index);
    } else {
      for (size_t index = 0; index < words; ++index) buffer[index] = word_of(rank, peer, index);
      MPI_Send(buffer, (int)words, MPI_UINT32_T, peer, 0, MPI_COMM_WORLD);
      bytes_sent += (long)(words * sizeof *buffer);
    }
  }
  free(buffer);
}

/// With a full mantissa, so that the order of a sum shows in its bits.
static float operand_of(int from, size_t index) {
  return (float)(word_of(from, 1, index) * 2246822519U >> 8) / 4096 - 2048;
}

// Any order of summing is near the exact sum. Only the switches must give that of the ranks' order.
static void all_reduce(size_t count, int rounds) {
  float* const input = calloc(count, sizeof *input);
  float* const output = calloc(count, sizeof *output);
  for (size_t index = 0; index < count; ++index) input[index] = operand_of(rank, index);
  double seconds = 0;
  for (int round = -1; round < rounds; ++round) {  // the first makes the connections
    if (round == 0) seconds = -MPI_Wtime();
    MPI_Allreduce(input, output, (int)count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    bytes_sent += (long)(count * sizeof *input);
  }
  seconds += MPI_Wtime();
  size_t out_of_order = 0;
  for (size_t index = 0; index < count; ++index) {
    float in_order = operand_of(0, index);
    for (int other = 1; other < ranks; ++other) in_order += operand_of(other, index);
    wrong += !(output[index] - in_order < 0.1F && in_order - output[index] < 0.1F);
    out_of_order += output[index] != in_order;
  }
  if (rank == 0)
    printf("all-reduce of %zu bytes: %.3f us, %zu sums differ from the ranks' order\n",
           count * sizeof *input, seconds * 1e6 / rounds, out_of_order);
  free(input);
  free(output);
}

static void all_to_all(size_t words) {
  uint32_t* const out = calloc(words * (size_t)ranks, sizeof *out);
  uint32_t* const in = calloc(words * (size_t)ranks, sizeof *in);
  for (size_t index = 0; index < words * (size_t)ranks; ++index)
    out[index] = word_of(rank, (int)(index / words), index % words);
  MPI_Alltoall(out, (int)words, MPI_UINT32_T, in, (int)words, MPI_UINT32_T, MPI_COMM_WORLD);
  for (size_t index = 0; index < words * (size_t)ranks; ++index)
    wrong += in[index] != word_of((int)(index / words), rank, index % words);
  bytes_sent += (long)(words * sizeof *out) * (ranks - 1);
  free(out);
  free(in);
}

// Each rank puts into the next one, reads that back, and takes a ticket from rank 0.
static void one_sided(size_t words) {
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
  uint32_t* const own = calloc(words, sizeof *own);
  uint32_t* exposed = NULL;
  MPI_Win window;
  MPI_Win_allocate((MPI_Aint)((words + 2) * sizeof *exposed), sizeof *exposed, MPI_INFO_NULL,
                   MPI_COMM_WORLD, &exposed, &window);
  memset(exposed, 0, (words + 2) * sizeof *exposed);
  for (size_t index = 0; index < words; ++index) own[index] = word_of(rank, next, index);
  MPI_Win_fence(0, window);
  MPI_Put(own, (int)words, MPI_UINT32_T, next, 2, (int)words, MPI_UINT32_T, window);
  MPI_Win_fence(0, window);
  for (size_t index = 0; index < words; ++index)
    wrong += exposed[2 + index] != word_of(previous, rank, index);
  memset(own, 0, words * sizeof *own);
  MPI_Get(own, (int)words, MPI_UINT32_T, next, 2, (int)words, MPI_UINT32_T, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  for (size_t index = 0; index < words; ++index) wrong += own[index] != word_of(rank, next, index);
  bytes_sent += (long)(2 * words * sizeof *own);

  const int64_t one = 1;
  int64_t ticket = 0, all_tickets = 0;
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Fetch_and_op(&one, &ticket, MPI_INT64_T, 0, 0, MPI_SUM, window);
  MPI_Win_unlock(0, window);
  MPI_Allreduce(&ticket, &all_tickets, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  wrong += all_tickets != (int64_t)ranks * (ranks - 1) / 2;
  MPI_Win_free(&window);
  free(own);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const char* const part = argc > 1 ? argv[1] : "all";
  const size_t words = (argc > 2 ? strtoul(argv[2], NULL, 10) : 65536) / 4;
  const int rounds = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 1;
  if (strcmp(part, "abort") == 0 && rank == 1) abort();
  if (strcmp(part, "deadlock") == 0)
    MPI_Recv(&wrong, 1, MPI_LONG, MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (rank == 0) printf("started at %ld us\n", now.tv_sec % 86400 * 1000000 + now.tv_nsec / 1000);
  all_reduce(words, rounds);
  for (size_t size = 1; strcmp(part, "all") == 0 && size != 0; size = size < words ? words : 0) {
    ping_pong(size);
    all_to_all(size);
    one_sided(size);
  }
  long sums[2] = {wrong, bytes_sent};
  MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%ld wrong on %d ranks, of at least %ld bytes\n", sums[0], ranks, sums[1]);
  MPI_Finalize();
  return sums[0] != 0;
}
