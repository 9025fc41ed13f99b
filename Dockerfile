FROM python:3.13-slim

# Before the code, so that a change to it does not install the libraries again.
COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt

COPY . /src
RUN pip install --no-cache-dir "/src[documents,postgres,opensearch]" \
    && useradd --create-home --uid 1000 tussah \
    && install --directory --owner tussah /srv/tussah

USER tussah
WORKDIR /srv/tussah
# A new named volume starts as a copy of this home.
RUN tussah init .
VOLUME /srv/tussah

ENV PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["tussah"]
CMD ["serve", "--host", "0.0.0.0"]
