# Name your image below, make the secret, and apply:
#   kubectl create secret generic fanfold \
#     --from-literal=DATABASE_URL=… --from-literal=ADMIN_TOKEN=… --from-literal=METRICS_TOKEN=…
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml, settler.yaml]
images:
  - { name: fanfold, newName: registry.example.com/fanfold, newTag: 0.1.0 }
patches:
  - { path: every-role.yaml, target: { kind: Deployment } }
