// Verbs that the device does not have. The header of libibverbs is left out, so that one definition
// can do for each kind of result.

#include "weft/verbs/refusals.h"

#include <errno.h>
#include <fnmatch.h>
#include <stddef.h>

static intptr_t with_errno(void) { return errno = EOPNOTSUPP; }
static intptr_t with_negative_errno(void) { return -with_errno(); }

/// Null, or false.
static intptr_t with_zero(void) {
  errno = EOPNOTSUPP;
  return 0;
}

static intptr_t with_minus_one(void) {
  errno = EOPNOTSUPP;
  return -1;
}

static intptr_t with_text(void) {
  errno = EOPNOTSUPP;
  return (intptr_t) "unknown";
}

// A symbol has no type, but rdma-core names its calls by what they return. The first match decides.
static const struct {
  const char* pattern;
  intptr_t (*refusal)(void);
} kConventions[] = {{"*_str", with_text},
                    {"*_fd", with_minus_one},
                    {"*_query_*_table", with_negative_errno},
                    {"!(*_create*)_@(query|modify|set|destroy|free)_*", with_errno},
                    {"ibv_cmd_*", with_errno},
                    {"*_@(alloc|create|open|import|reg|new|is)?(_*)", with_zero},
                    {"*_@(to|from)_*_ex", with_zero},
                    {"*_get_*@(list|name|path)", with_zero},
                    {"*_get_*", with_minus_one}};

uintptr_t refusal_for(const char* name) {
  for (size_t row = 0; row < sizeof kConventions / sizeof *kConventions; ++row) {
    if (fnmatch(kConventions[row].pattern, name, FNM_EXTMATCH) == 0)
      return (uintptr_t)kConventions[row].refusal;
  }
  return (uintptr_t)with_errno;
}

// These are defined for programs that never load the real library, and so cannot find them there.
#define REFUSE(name, refusal) \
  intptr_t name(void) { return refusal(); }

REFUSE(ibv_import_device, with_zero)
REFUSE(ibv_import_dm, with_zero)
REFUSE(ibv_import_mr, with_zero)
REFUSE(ibv_import_pd, with_zero)
REFUSE(ibv_reg_dmabuf_mr, with_zero)
REFUSE(ibv_attach_mcast, with_errno)
REFUSE(ibv_detach_mcast, with_errno)
REFUSE(ibv_query_ece, with_errno)
REFUSE(ibv_set_ece, with_errno)
REFUSE(ibv_resize_cq, with_errno)
REFUSE(ibv_resolve_eth_l2_from_gid, with_errno)
REFUSE(ibv_rereg_mr, with_minus_one)  // IBV_REREG_MR_ERR_INPUT, by which the old region stays good
