// The installed providers' direct verbs, and the calls that the header makes through tables.

#include <infiniband/efadv.h>
#include <infiniband/mlx4dv.h>
#include <infiniband/mlx5dv.h>

#include "bench.h"

static void check_providers(void) {
  struct ibv_qp_init_attr_ex wanted = {.qp_type = IBV_QPT_RC};
  CHECK(!mlx5dv_is_supported(context->device));
  CHECK(mlx5dv_query_device(context, &(struct mlx5dv_context){0}) == EOPNOTSUPP);
  REFUSED(mlx5dv_open_device(context->device, &(struct mlx5dv_context_attr){0}), NULL);
  REFUSED(mlx5dv_create_qp(context, &wanted, NULL), NULL);
  REFUSED(mlx5dv_dr_domain_create(context, MLX5DV_DR_DOMAIN_TYPE_NIC_RX), NULL);
  REFUSED(mlx5dv_vfio_process_events(context), EOPNOTSUPP);
  struct efadv_device_attr efa;
  CHECK(efadv_query_device(context, &efa, sizeof efa) == EOPNOTSUPP);
  REFUSED(efadv_create_driver_qp(domain, &(struct ibv_qp_init_attr){.qp_type = IBV_QPT_DRIVER}, 0),
          NULL);
  REFUSED(mlx4dv_query_device(context, &(struct mlx4dv_context){0}), EOPNOTSUPP);
  REFUSED(mlx4dv_create_qp(context, &wanted, NULL), NULL);
}

static void check_tables(void) {
  REFUSED(ibv_alloc_mw(domain, IBV_MW_TYPE_1), NULL);
  REFUSED(ibv_alloc_dm(context, &(struct ibv_alloc_dm_attr){0}), NULL);
  REFUSED(ibv_create_cq_ex(
              context, &(struct ibv_cq_init_attr_ex){.cqe = 1, .wc_flags = IBV_WC_EX_WITH_CVLAN}),
          NULL);

  struct ibv_cq* const cq = ibv_create_cq(context, 1, NULL, NULL, 0);
  struct ibv_qp_init_attr_ex wanted = {
      .send_cq = cq,
      .recv_cq = cq,
      .qp_type = IBV_QPT_RC,
      .comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,
      .pd = domain};
  struct ibv_qp_ex* const qp = ibv_qp_to_qp_ex(ibv_create_qp_ex(context, &wanted));
  ibv_wr_start(qp);
  ibv_wr_send_inv(qp, 1);
  CHECK(ibv_wr_complete(qp) == EOPNOTSUPP);

  // As a newer header would call an operation that follows all of this one's.
  ibv_wr_start(qp);
  ((void (**)(struct ibv_qp_ex*))(qp + 1))[2](qp);
  CHECK(ibv_wr_complete(qp) == EOPNOTSUPP);
}

int main(void) {
  open_device();
  check_providers();
  check_tables();
  return failures > 0;
}
