# One server with TLS. Put its certificate chain and key in tls/cert.pem and tls/key.pem beside this
# file, readable by user 10001, and run: docker compose -f deploy/compose.yaml up -d
# The owner's token is then in the container, in /var/lib/holdout/owner.token.
name: holdout

services:
  holdout:
    build: ..
    command:
      - holdoutd
      - --state=/var/lib/holdout
      - --key-file=/var/lib/holdout-key/holdout.key
      - --listen=0.0.0.0:50051
      - --http=0.0.0.0:8443
      - --metrics=0.0.0.0:9464
      - --tls-cert=/run/secrets/certificate
      - --tls-key=/run/secrets/private-key
    ports: ["50051:50051", "8443:8443", "127.0.0.1:9464:9464"]
    secrets: [certificate, private-key]
    volumes: ["state:/var/lib/holdout", "key:/var/lib/holdout-key"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --insecure, "https://127.0.0.1:9464/readyz"]
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

secrets:
  certificate: {file: tls/cert.pem}
  private-key: {file: tls/key.pem}

volumes:
  state:
  key:
