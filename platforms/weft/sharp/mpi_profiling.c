// An MPI profiling library that gives MPI_Allreduce to the switches, and to MPI whatever they
// cannot do. Every rank of a communicator decides alike.

#include <errno.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "weft/sharp/sharp.h"

/// Communicators with the same ranks share one, because a rank can join a group only once.
struct membership {
  MPI_Group ranks;
  struct weft_sharp_group* group;  // null if these ranks have no tree
  struct membership* next;
};

static struct weft_sharp_group* join(MPI_Group members) {
  int count = 0;
  MPI_Group world;
  PMPI_Group_size(members, &count);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  uint32_t* const ranks = calloc((size_t)count, sizeof *ranks);
  for (int rank = 0; ranks != NULL && rank < count; ++rank)
    PMPI_Group_translate_ranks(members, 1, &rank, world, (int*)&ranks[rank]);
  PMPI_Group_free(&world);
  struct weft_sharp_group* group = NULL;
  const int error = ranks != NULL ? weft_sharp_join(ranks, (size_t)count, &group) : ENOMEM;
  free(ranks);
  if (error == 0 || error == ENOENT) return group;
  fprintf(stderr, "weft: cannot join a SHARP group: %s\n", strerror(error));
  PMPI_Abort(MPI_COMM_WORLD, 1);
  return NULL;
}

static struct weft_sharp_group* group_of(MPI_Comm communicator) {
  static struct membership* known;
  int is_inter = 0, likeness = MPI_UNEQUAL;
  if (communicator == MPI_COMM_NULL ||
      PMPI_Comm_test_inter(communicator, &is_inter) != MPI_SUCCESS || is_inter)
    return NULL;
  MPI_Group ranks;
  PMPI_Comm_group(communicator, &ranks);
  for (const struct membership* member = known; member != NULL; member = member->next) {
    PMPI_Group_compare(ranks, member->ranks, &likeness);
    if (likeness == MPI_UNEQUAL) continue;
    PMPI_Group_free(&ranks);
    return member->group;
  }
  struct membership* const member = malloc(sizeof *member);
  if (member == NULL) abort();
  *member = (struct membership){ranks, join(ranks), known};
  known = member;
  return member->group;
}

/// -1 if the switches have no such type.
static int type_of(MPI_Datatype type) {
  const struct {
    MPI_Datatype mpi;
    enum weft_sharp_type own;
  } types[] = {{MPI_DOUBLE, WEFT_SHARP_FP64},
               {MPI_FLOAT, WEFT_SHARP_FP32},
               {MPI_DOUBLE_PRECISION, WEFT_SHARP_FP64},
               {MPI_REAL, WEFT_SHARP_FP32},
               {MPI_INT8_T, WEFT_SHARP_INT8},
               {MPI_SIGNED_CHAR, WEFT_SHARP_INT8},
               {MPI_INT16_T, WEFT_SHARP_INT16},
               {MPI_SHORT, WEFT_SHARP_INT16},
               {MPI_INT32_T, WEFT_SHARP_INT32},
               {MPI_INT, WEFT_SHARP_INT32},
               {MPI_INTEGER, WEFT_SHARP_INT32},
               {MPI_INT64_T, WEFT_SHARP_INT64},
               {MPI_LONG, WEFT_SHARP_INT64},
               {MPI_LONG_LONG, WEFT_SHARP_INT64},
               {MPI_UINT8_T, WEFT_SHARP_UINT8},
               {MPI_UNSIGNED_CHAR, WEFT_SHARP_UINT8},
               {MPI_UINT16_T, WEFT_SHARP_UINT16},
               {MPI_UNSIGNED_SHORT, WEFT_SHARP_UINT16},
               {MPI_UINT32_T, WEFT_SHARP_UINT32},
               {MPI_UNSIGNED, WEFT_SHARP_UINT32},
               {MPI_UINT64_T, WEFT_SHARP_UINT64},
               {MPI_UNSIGNED_LONG, WEFT_SHARP_UINT64},
               {MPI_UNSIGNED_LONG_LONG, WEFT_SHARP_UINT64}};
  for (size_t row = 0; row < sizeof types / sizeof *types; ++row) {
    if (types[row].mpi == type) return (int)types[row].own;
  }
  return -1;
}

static int op_of(MPI_Op op) {
  const MPI_Op ops[] = {MPI_SUM, MPI_MIN, MPI_MAX, MPI_BAND, MPI_BOR, MPI_BXOR};
  for (int own = WEFT_SHARP_SUM; own <= WEFT_SHARP_XOR; ++own) {
    if (ops[own] == op) return own;
  }
  return -1;
}

int MPI_Allreduce(const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm communicator) {
  const int own_type = type_of(type), own_op = op_of(op);
  struct weft_sharp_group* const group =
      count > 0 && own_type >= 0 && own_op >= 0 ? group_of(communicator) : NULL;
  int error = group == NULL ? EOPNOTSUPP
                            : weft_sharp_post(group, input == MPI_IN_PLACE ? output : input, output,
                                              (size_t)count, (enum weft_sharp_type)own_type,
                                              (enum weft_sharp_op)own_op);
  if (error == EOPNOTSUPP) return PMPI_Allreduce(input, output, count, type, op, communicator);
  // A peer may need an earlier MPI_Isend of this rank to end before it gets here.
  if (error == 0) {
    for (int found = 0; (error = weft_sharp_test(group)) == EINPROGRESS;)
      PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
  }
  if (error == 0) return MPI_SUCCESS;
  fprintf(stderr, "weft: MPI_Allreduce failed in the switches: %s\n", strerror(error));
  PMPI_Comm_call_errhandler(communicator, MPI_ERR_OTHER);
  return MPI_ERR_OTHER;
}
