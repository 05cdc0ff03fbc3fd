# From the checkout, with POSTGRES_PASSWORD (letters and digits) and LETRACHICA_CONTACT in deploy/.env:
#   docker compose -f deploy/compose.yaml up -d
name: letrachica

x-letrachica: &letrachica
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 30s
  shm_size: 1gb # for Chromium
  # Docker lets Chromium build its sandbox only if these capabilities are in the container's bounds. No process
  # holds them: the user is not root, and can gain no privilege.
  cap_drop: [ALL]
  cap_add: [SYS_ADMIN, SYS_CHROOT]
  security_opt: ["no-new-privileges:true"]
  env_file: .env # any other LETRACHICA_ setting
  environment:
    LETRACHICA_DB: postgresql://letrachica:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/letrachica
    LETRACHICA_WORKERS: "true"
    LETRACHICA_OLLAMA_URL: http://ollama:11434
    LETRACHICA_TRUSTED_PROXIES: ${LETRACHICA_TRUSTED_PROXIES:-172.29.196.1} # the host, where a reverse proxy runs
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
    cpu_shares: 3072 # ahead of the night; niceness does not cross containers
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

networks:
  default:
    ipam: { config: [{ subnet: 172.29.196.0/24, gateway: 172.29.196.1 }] }

volumes:
  data:
  postgres:
  ollama:
