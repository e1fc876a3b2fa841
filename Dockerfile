FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH RELEASE
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.release=$RELEASE" -o /registry ./cmd/registry \
 && mkdir -p /writable/data /writable/tmp

FROM scratch
# The certificates are for webhooks and Postgres over TLS; /tmp is where a workbook is spooled.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /writable/ /
COPY --from=build /registry /usr/local/bin/
USER 65532:65532
ENV REGISTRY_LISTEN=0.0.0.0:8081 REGISTRY_DATABASE=/data/registry.db
WORKDIR /data
VOLUME /data
EXPOSE 8081
ENTRYPOINT ["/usr/local/bin/registry"]
CMD ["serve"]
