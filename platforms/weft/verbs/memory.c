// Protection domains and registered memory.

#include <unistd.h>

#include "weft/verbs/stand_in.h"

#undef ibv_reg_mr
#undef ibv_reg_mr_iova

struct region {
  struct ibv_mr public;
  uint64_t bus_address;
};

struct ibv_pd* ibv_alloc_pd(struct ibv_context* context) {
  struct domain* const domain = malloc(sizeof *domain);
  if (domain == NULL) return NULL;
  *domain = (struct domain){{context, (uint32_t)call_weft(WEFT_CALL_NEW_DOMAIN, 0, 0, 0, 0)}};
  return &domain->public;
}

int ibv_dealloc_pd(struct ibv_pd* pd) {
  if (((struct domain*)pd)->users > 0) return errno = EBUSY;
  free(pd);
  return 0;
}

struct ibv_mr* ibv_reg_mr_iova2(struct ibv_pd* pd, void* start, size_t bytes, uint64_t address,
                                unsigned access) {
  static_assert((int)WEFT_ACCESS_REMOTE_ATOMIC == IBV_ACCESS_REMOTE_ATOMIC &&
                    (int)WEFT_ACCESS_REMOTE_READ == IBV_ACCESS_REMOTE_READ,
                "the same bits");
  // Leave to bind windows costs nothing, as none can be made.
  access &= ~(unsigned)(IBV_ACCESS_OPTIONAL_RANGE | IBV_ACCESS_HUGETLB | IBV_ACCESS_MW_BIND);
  const bool writes = (access & IBV_ACCESS_LOCAL_WRITE) != 0;
  if (access >= 2 * IBV_ACCESS_REMOTE_ATOMIC) return fail_with(EOPNOTSUPP);
  if (bytes == 0 || (address - (uintptr_t)start) % (unsigned)getpagesize() != 0 ||
      (!writes && (access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)) != 0))
    return fail_with(EINVAL);
  struct region* const region = malloc(sizeof *region);
  if (region == NULL) return NULL;
  struct weft_region wanted = {
      .address = address, .bytes = bytes, .domain = pd->handle, .access = access};
  uint32_t key = 0;
  const int error = register_memory(&context_of(pd->context)->nic, &wanted, start,
                                    writes ? WEFT_MAP_WRITE : WEFT_MAP_READ, &key);
  if (error != 0) {
    free(region);
    return fail_with(error);
  }
  ++((struct domain*)pd)->users;
  *region = (struct region){{pd->context, pd, start, bytes, key, key, key}, wanted.bus_address};
  return &region->public;
}

struct ibv_mr* ibv_reg_mr_iova(struct ibv_pd* pd, void* start, size_t bytes, uint64_t address,
                               int access) {
  return ibv_reg_mr_iova2(pd, start, bytes, address, (unsigned)access);
}

struct ibv_mr* ibv_reg_mr(struct ibv_pd* pd, void* start, size_t bytes, int access) {
  return ibv_reg_mr_iova2(pd, start, bytes, (uintptr_t)start, (unsigned)access);
}

// Pages are not pinned, so a fork cannot take them from the NIC.
int ibv_fork_init(void) { return 0; }
enum ibv_fork_status ibv_is_fork_initialized(void) { return IBV_FORK_UNNEEDED; }
int ibv_dontfork_range(void* start __attribute__((unused)), size_t bytes __attribute__((unused))) {
  return 0;
}
int ibv_dofork_range(void* start __attribute__((unused)), size_t bytes __attribute__((unused))) {
  return 0;
}

int ibv_dereg_mr(struct ibv_mr* mr) {
  struct opening* const nic = &context_of(mr->context)->nic;
  weft_deregister(&nic->driver, mr->handle);
  call_weft(WEFT_CALL_UNMAP, nic->context, ((struct region*)mr)->bus_address, 0, 0);
  --((struct domain*)mr->pd)->users;
  free(mr);
  return 0;
}
