# Never run: Kenner was developed on a machine without Docker. docs/deploy.md has the details.
# Put KENNER_AUTH_SECRET and POSTGRES_PASSWORD in .env, each from `openssl rand -hex 32`. Other settings go there too.

x-kenner: &kenner
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    KENNER_DATABASE_URL: postgres://kenner:${POSTGRES_PASSWORD:?set it in .env}@postgres/kenner
    KENNER_AUTH_SECRET: ${KENNER_AUTH_SECRET:?set it in .env}
  depends_on:
    postgres:
      condition: service_healthy

services:
  kenner:
    <<: *kenner
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=8)"]
      start_period: 30s

  worker:
    <<: *kenner
    command: [worker]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1g
    environment:
      POSTGRES_USER: kenner
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kenner]
      interval: 2s
      retries: 30

volumes:
  postgres:
