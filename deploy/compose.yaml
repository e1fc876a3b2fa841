# A registry and its Postgres on one machine. Keep both secrets: later starts need the same ones.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 24) REGISTRY_ADMIN_TOKEN=$(openssl rand -hex 24)
#   docker compose -f deploy/compose.yaml up --detach
name: registry

services:
  registry:
    build: ..
    environment:
      REGISTRY_DATABASE: postgres://registry@postgres/registry?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      REGISTRY_ADMIN_TOKEN_FILE: /run/secrets/admin_token
    secrets: [admin_token]
    ports: ["127.0.0.1:8081:8081"]
    depends_on: [postgres] # the registry itself waits until it is ready
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: registry
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

secrets:
  admin_token:
    environment: REGISTRY_ADMIN_TOKEN

volumes:
  postgres:
