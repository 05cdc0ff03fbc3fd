FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium fonts-dejavu-core git tesseract-ocr tesseract-ocr-spa tini \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source pip install --no-cache-dir "/source[postgres]"

RUN useradd --system --create-home --home-dir /data letrachica
USER letrachica
ENV LETRACHICA_HOME=/data LETRACHICA_LOG_FORMAT=json
VOLUME /data
ENTRYPOINT ["tini", "--", "letrachica"]
CMD ["schedule"]
