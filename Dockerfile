FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl make
WORKDIR /rollcall
COPY . .
# The tools and the compiled dependencies are kept from one build to the next.
RUN --mount=type=cache,target=/root/.cache/rollcall --mount=type=cache,target=/root/.cargo make dist

FROM debian:12-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /rollcall/dist/rollcall /usr/local/bin/
USER 65532:65532
EXPOSE 4710
ENTRYPOINT ["rollcall"]
CMD ["serve", "--auth=token", "--listen=0.0.0.0:4710"]
