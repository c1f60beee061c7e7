# Three replicas on PostgreSQL, on the ports 50051 to 50053. Put a certificate chain and its key in
# tls/cert.pem and tls/key.pem beside this file, readable by user 10001, and run:
#   DATABASE_PASSWORD=... docker compose -f deploy/compose.replicas.yaml up -d
# The owner's token is then in each replica, in /var/lib/holdout/owner.token.
name: holdout

x-holdout: &holdout
  build: ..
  environment:
    HOLDOUT_DATABASE: postgresql://holdout@postgres/holdout
    PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: holdout
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # The first time, it writes the key and owner.token to the volume.
  init:
    <<: *holdout
    command: [holdoutd, init, --state=/var/lib/holdout]
    volumes: ["secrets:/var/lib/holdout"]
    depends_on:
      postgres: {condition: service_healthy}

  one: &replica
    <<: *holdout
    command:
      - sh
      - -c
      - >-
        cp -r /var/lib/holdout /tmp/state && exec holdoutd --state=/tmp/state
        --listen=0.0.0.0:50051 --metrics=0.0.0.0:9464
        --tls-cert=/run/secrets/certificate --tls-key=/run/secrets/private-key
    ports: ["50051:50051"]
    secrets: [certificate, private-key]
    volumes: ["secrets:/var/lib/holdout:ro"]
    tmpfs: [/tmp]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --insecure, "https://127.0.0.1:9464/readyz"]
    depends_on:
      init: {condition: service_completed_successfully}
    restart: unless-stopped
    stop_grace_period: 30s

  two:
    <<: *replica
    ports: ["50052:50051"]

  three:
    <<: *replica
    ports: ["50053:50051"]

secrets:
  certificate: {file: tls/cert.pem}
  private-key: {file: tls/key.pem}

volumes:
  database:
  secrets:
