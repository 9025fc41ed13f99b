# Tussah on PostgreSQL and OpenSearch. See docs/deployment.md.
x-tussah: &tussah
  build: .
  init: true
  environment:
    TUSSAH_DATABASE_URL: postgresql://tussah@postgres/tussah
    # Apart from the URL, so that any character may be in it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
    TUSSAH_OPENSEARCH_URL: http://opensearch:9200
  volumes:
    - home:/srv/tussah
  networks: [default, servers]
  depends_on:
    postgres: {condition: service_healthy}
    opensearch: {condition: service_healthy}
  stop_grace_period: 1m

services:
  site:
    <<: *tussah
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/_alive")
      start_period: 5m

  watch:
    <<: *tussah
    restart: unless-stopped
    command: [watch]

  # One more worker for a crawl: docker compose run --rm --detach worker TOPIC
  worker:
    <<: *tussah
    profiles: [worker]
    entrypoint: [tussah, crawl]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tussah
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [servers]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tussah]
      interval: 5s
      retries: 24

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      # No login, so it publishes no port and is on the private network alone.
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes:
      - opensearch:/usr/share/opensearch/data
    networks: [servers]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 5s
      retries: 60

networks:
  default:
  servers:
    internal: true

volumes:
  home:
  postgres:
  opensearch:
