# From the checkout, with POSTGRES_PASSWORD (letters and digits) and LETRACHICA_CONTACT in deploy/.env:
#   docker compose -f deploy/compose.yaml up -d
name: letrachica

x-letrachica: &letrachica
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 30s
  shm_size: 1gb # for Chromium
  env_file: .env # any other LETRACHICA_ setting
  environment:
    LETRACHICA_DB: postgresql://letrachica:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/letrachica
    LETRACHICA_WORKERS: "true"
    LETRACHICA_OLLAMA_URL: http://ollama:11434
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }

services:
  schedule:
    <<: *letrachica
    command: schedule

  worker:
    <<: *letrachica
    command: worker
    deploy: { replicas: 2 }

  web:
    <<: *letrachica
    command: serve --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: letrachica
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U letrachica
      interval: 5s
      retries: 12

  # Only with `--profile ollama`, and used only with LETRACHICA_CLASSIFIER=ollama.
  ollama:
    image: ollama/ollama
    profiles: [ollama]
    restart: unless-stopped
    volumes: [ollama:/root/.ollama]

volumes:
  data:
  postgres:
  ollama:
