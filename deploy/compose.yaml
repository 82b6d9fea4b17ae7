# mtc on PostgreSQL with two workers. Set POSTGRES_PASSWORD, INBOX and BACKUPS in deploy/.env;
# the two folders must exist and be writable by user 1000.
name: mtc

x-mtc: &mtc
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 90s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    MTC_DATABASE_URL: postgresql://mtc@database/mtc
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    MTC_BACKUP_FOLDER: /var/backups/mtc
    # A proxy on the host arrives from the gateway of Docker's network.
    MTC_TRUSTED_PROXIES: 172.16.0.0/12

services:
  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: mtc
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mtc]
      interval: 5s
      retries: 20

  server:
    <<: *mtc
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - home:/var/lib/mtc
      - ${INBOX:?name the folder that scanners write to}:/srv/mtc/inbox
      - ${BACKUPS:?name a folder on another disk}:/var/backups/mtc
    networks: [inside, published]
    depends_on:
      database: { condition: service_healthy }

  worker:
    <<: *mtc
    command: [mtc, worker]
    volumes: ["home:/var/lib/mtc"]
    networks: [inside]
    healthcheck: { disable: true }
    deploy: { replicas: 2 }
    depends_on:
      server: { condition: service_healthy }

networks:
  inside: { internal: true }
  published:

volumes:
  database:
  home:
