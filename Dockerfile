FROM debian:bookworm-slim AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/packages.txt deploy/
RUN deploy/install-packages.sh build
COPY . .
RUN deploy/build.sh && cmake --install build --strip --component programs --prefix /installed

FROM debian:bookworm-slim
COPY deploy/install-packages.sh deploy/packages.txt /tmp/deploy/
RUN /tmp/deploy/install-packages.sh run \
    && apt-get clean && rm -rf /tmp/deploy /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/holdout --shell /usr/sbin/nologin holdout \
    && install -d -o holdout -g holdout -m 700 /var/lib/holdout /var/lib/holdout-key
COPY --from=build /installed /usr/local
USER 10001:10001
VOLUME /var/lib/holdout
EXPOSE 50051 8080
STOPSIGNAL SIGTERM
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m \
    CMD ["holdout", "health", "--timeout", "4"]
# It refuses to start until it is given a certificate, or HOLDOUT_PLAINTEXT=yes.
CMD ["holdoutd", "--state", "/var/lib/holdout", "--listen", "0.0.0.0:50051", \
     "--http", "0.0.0.0:8080"]
