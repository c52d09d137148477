# docs/deployment.md says how to start this, and what to put in .env.
x-node: &node
  image: yoursprotop
  build:
    context: .
    dockerfile: infra/backend.Dockerfile
  restart: unless-stopped
  init: true
  shm_size: 1gb # Ray's object store
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - workspace:/data/workspace
    - model-cache:/data/cache

services:
  web:
    build:
      context: .
      dockerfile: infra/web.Dockerfile
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      - "${YOURSPROTOP_BIND:-127.0.0.1}:${YOURSPROTOP_PORT:-8000}:8080"
    networks: [front]
    depends_on: [api]

  api:
    <<: *node
    # The head offers no cores, so that no job slows the API.
    command: [serve, --host=0.0.0.0, --node-address=head, --cpus=0]
    environment:
      YOURSPROTOP_TOKEN: ${YOURSPROTOP_TOKEN:?Set YOURSPROTOP_TOKEN in .env}
      YOURSPROTOP_CLUSTER_TOKEN: &cluster-token ${YOURSPROTOP_CLUSTER_TOKEN:?Set YOURSPROTOP_CLUSTER_TOKEN in .env}
      YOURSPROTOP_METRICS_TOKEN: ${YOURSPROTOP_METRICS_TOKEN:-}
      YOURSPROTOP_QUOTA_MIB: ${YOURSPROTOP_QUOTA_MIB:-}
      YOURSPROTOP_BACKBONE: ${YOURSPROTOP_BACKBONE:-}
      YOURSPROTOP_DATABASE_URL: postgresql://yoursprotop@database/yoursprotop
      # Apart from the URL, it can hold any character.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    networks:
      front: {}
      data: {}
      cluster:
        aliases: [head] # unlike "api", this name has one address
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      # Not /readyz, which needs the workers that wait for this.
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
      interval: 10s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *node
    entrypoint: [sh, -c, 'exec yoursprotop join head:6379 --node-address "$$(hostname)"']
    command: []
    environment:
      YOURSPROTOP_CLUSTER_TOKEN: *cluster-token
    networks: [cluster]
    depends_on:
      api:
        condition: service_healthy

  database:
    image: postgres:15-bookworm
    restart: unless-stopped
    # Failed statements would otherwise be logged with participants' ids.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: yoursprotop
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    networks: [data]
    healthcheck:
      # Over TCP, which is closed while the first start sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=yoursprotop]
      interval: 5s
      start_period: 1m

networks:
  front: {}
  cluster: {}
  data:
    internal: true

volumes:
  workspace: {}
  model-cache: {}
  database: {}
