FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY console console
COPY migrations migrations
COPY clients/typescript clients/typescript
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# More pairs: --build-arg APERTIUM_PAIRS="apertium-eng-spa apertium-eng-cat"
ARG APERTIUM_PAIRS=apertium-eng-spa
RUN apt-get update \
 && apt-get install -y --no-install-recommends tini apertium $APERTIUM_PAIRS \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json ./
COPY bin bin
RUN ln -s /app/bin/fanfold.js /usr/local/bin/fanfold
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 OPS_PORT=3000
USER 1000:1000
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:3000/health/ready').then((r) => process.exit(r.ok ? 0 : 1))"]
# tini reaps the processes of an Apertium pipeline that was killed.
ENTRYPOINT ["tini", "--", "fanfold"]
CMD ["serve"]
