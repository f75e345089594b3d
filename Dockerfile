# For amd64 and arm64. Every dependency has a wheel for both, so nothing is compiled. See docs/operations.md.
FROM debian:trixie-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 streamtext

RUN --mount=type=bind,target=/source \
    python3 -m venv /opt/streamtext \
    && /opt/streamtext/bin/pip install --no-cache-dir --only-binary :all: "/source[ros]"

COPY docker/healthcheck.py /opt/streamtext/healthcheck.py

# A published port cannot reach loopback. On this address the server wants a token, and speaks HTTPS.
ENV PATH=/opt/streamtext/bin:$PATH STREAMTEXT_HOST=0.0.0.0
USER 1000
WORKDIR /home/streamtext
EXPOSE 8765
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "/opt/streamtext/healthcheck.py"]
ENTRYPOINT ["streamtext"]
CMD ["app"]
