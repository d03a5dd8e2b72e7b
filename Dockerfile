FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl make
WORKDIR /rollcall
COPY . .
# The tools and the compiled dependencies are kept from one build to the next. Cargo goes by file times, so it could
# take another clone's crates for these. Without the file `checkout`, it compiles them again.
RUN --mount=type=cache,target=/root/.cache/rollcall --mount=type=cache,target=/root/.cargo \
  rm -f /root/.cache/rollcall/checkout && make dist && scripts/tool scripts/image-root dist/rollcall /image

# `make image` writes the same image without a container engine, and a test compares the two.
FROM scratch
COPY --from=build /image /
ENV PATH=/usr/local/bin
USER 65532:65532
EXPOSE 4710
ENTRYPOINT ["rollcall"]
CMD ["serve", "--auth=token", "--listen=0.0.0.0:4710"]
