# From the top of the checkout: docker build -f deploy/Dockerfile -t mtc .

FROM python:3.13-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY mtc mtc
COPY migrations migrations
COPY sample_cases sample_cases
RUN python -m venv /opt/mtc \
    && /opt/mtc/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres]'

FROM python:3.13-slim-bookworm
# Not pinned: Debian drops the old version of a package at each security update.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-pol \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --user-group --home-dir /var/lib/mtc --no-create-home mtc \
    && install -d -o mtc -g mtc -m 0700 /var/lib/mtc /var/backups/mtc \
    && install -d -o mtc -g mtc -m 0770 /srv/mtc/inbox
COPY --from=build /opt/mtc /opt/mtc

# Inside the container it listens on every address; what is published decides who reaches it.
ENV PATH=/opt/mtc/bin:$PATH MTC_HOME=/var/lib/mtc MTC_INBOX=/srv/mtc/inbox MTC_HOST=0.0.0.0
USER 1000:1000
WORKDIR /var/lib/mtc
VOLUME ["/var/lib/mtc", "/srv/mtc/inbox"]
EXPOSE 8000
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["sh", "-c", "mtc init && exec mtc serve"]
