# Any Debian image with micromamba. It only builds: the final image starts empty.
ARG BASE=mambaorg/micromamba:2-debian12-slim

FROM ${BASE} AS build
USER root
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /source
RUN apt-get update -qq && apt-get install -qq --no-install-recommends busybox

# The environment comes before the sources, so that a change to them does not install it again.
ARG ENVIRONMENT=environment.yml
# The solver asks the machine for its CUDA version, and a build has no GPU to ask. The base image sets
# CONDA_OVERRIDE_CUDA to nothing, which under some builders would beat an argument of that name.
ARG CUDA_VERSION_TO_SOLVE=12.9
COPY tools/conda tools/make-env tools/fetch-assets tools/
COPY ${ENVIRONMENT} /tmp/environment.yml
RUN CONDA_OVERRIDE_CUDA=$CUDA_VERSION_TO_SOLVE tools/make-env /opt/apex /tmp/environment.yml && tools/fetch-assets /build/assets
ENV PATH=/opt/apex/bin:$PATH

COPY . .
RUN cmake -S . -B /build -G Ninja -DAPEX_TESTS=OFF -DCMAKE_CXX_COMPILER=g++ \
      -DCMAKE_PREFIX_PATH=/opt/apex -DCMAKE_INSTALL_PREFIX=/opt/apex \
 && cmake --build /build --parallel "$(nproc)" --target programs \
 && cmake --install /build --prefix /programs --strip
RUN deploy/image/make-root /opt/apex /programs/bin /root-folder \
 && install -D -t /programs/compose deploy/compose/*

FROM scratch
COPY --from=build /root-folder/ /
COPY --from=build /build/assets/sp500.csv.gz /source/LICENSE /opt/apex/share/
COPY --from=build /programs/ /opt/apex/
ENV PATH=/opt/apex/bin:/usr/bin
# GKE mounts the GPU's driver here.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 65532:65532
WORKDIR /tmp
# A missing library should fail the build, and not the first run.
RUN ["apex-learner", "--version"]
CMD ["apex", "--help"]
