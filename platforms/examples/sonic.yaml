# A switch whose buffer is set up by SONiC's files. Run `weft check` on it.
weft: 1
fabric: roce
topology: {kind: star, hosts: 4}
switch:
  chip: spectrum-4
  config: [sonic-config_db.json, sonic-pg_profile_lookup.ini]
workload: {kind: incast, size: 16MiB}
