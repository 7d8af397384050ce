# From the repository's root: docker build -f deploy/Dockerfile -t gamehost .
# A game's image adds its files to this one, and checks them with RUN ["/gamehost", "check"]; see docs/fleets.md.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /out/gamehost ./cmd/gamehost \
    && mkdir /out/empty
# The image has no Go, so the browser client is built here.
RUN CGO_ENABLED=0 go run -trimpath ./cmd/gamehost export /out/web

FROM scratch
# For a save store that is reached over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/gamehost /gamehost
COPY --from=build /out/web /web
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /tmp
WORKDIR /game
USER 65532:65532
ENV GAMEHOST_PRODUCTION=true
ENV GAMEHOST_LISTEN=:7777
ENV GAMEHOST_HTTP=:7780
ENV GAMEHOST_ADMIN=:7781
ENV GAMEHOST_LOG_FORMAT=json
ENV GAMEHOST_SAVES_STORE=/data/saves.db
ENV GAMEHOST_WEB_CLIENT=/web
EXPOSE 7777/udp 7780/tcp 7781/tcp
ENTRYPOINT ["/gamehost"]
CMD ["run"]
