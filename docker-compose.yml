# PostgreSQL, two servers behind a proxy, and a worker. See docs/deployment.md.
name: cicerone

x-environment: &environment
  CICERONE_ADMIN_TOKEN: ${CICERONE_ADMIN_TOKEN:?put a secret of your own in .env}
  CICERONE_DATABASE_URL: postgresql://cicerone@postgres/cicerone
  PGPASSWORD: ${POSTGRES_PASSWORD:?put a secret of your own in .env}
  # Settings without a value come from .env, where it sets them.
  CICERONE_LOG_LEVEL:
  CICERONE_WORKER_TIMEOUT:

x-cicerone: &cicerone
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-server: &server
  <<: *cicerone
  command: [serve, --host, 0.0.0.0, --no-worker]
  environment:
    <<: *environment
    # Only the proxy reaches the servers, and it overwrites X-Forwarded-For.
    CICERONE_TRUSTED_PROXIES: "*"
    CICERONE_ALLOWED_ORIGINS:
    CICERONE_DEFAULT_TOWN:
    CICERONE_ENCODER:
    CICERONE_IDLE_HOURS:
    CICERONE_FEED_HOSTS:
    CICERONE_KEEP_LOG_DAYS:
    CICERONE_LANGUAGE_MODEL:
    CICERONE_NOMINATIM_URL:
    CICERONE_OVERPASS_URL:
    CICERONE_RATE_LIMIT:
    CICERONE_RECOGNISER:
    CICERONE_SPEECH_QUEUE:
    CICERONE_SPEECH_WORKERS:
    CICERONE_TRACKER_WEIGHTS:
    CICERONE_VOICE:
    CICERONE_VOICE_IDLE_SECONDS:
    CICERONE_VOICE_SOCKETS:
  volumes: ["models:/data"]
  depends_on:
    postgres: { condition: service_healthy }

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cicerone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a secret of your own in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cicerone]
      interval: 2s
      retries: 30

  server-1: *server
  server-2: *server

  proxy:
    image: nginxinc/nginx-unprivileged:stable-alpine
    restart: unless-stopped
    ports: ["${CICERONE_PUBLISH:-127.0.0.1:8000}:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
    depends_on:
      # nginx looks the servers' addresses up once, so it restarts when they are replaced.
      server-1: { condition: service_healthy, restart: true }
      server-2: { condition: service_healthy, restart: true }

  worker:
    <<: *cicerone
    command: [worker]
    environment:
      <<: *environment
      CICERONE_URL: http://proxy:8080
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://proxy:8080/healthz')"]
    depends_on:
      proxy: { condition: service_healthy }

volumes:
  database:
  models:
