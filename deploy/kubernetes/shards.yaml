# Eight shards, which write to one volume. Set the repository, the commit and the image.
apiVersion: v1
kind: ConfigMap
metadata:
  name: callmemaybe
data:
  REPOSITORY: https://example.com/shop.git
  # A commit, so that all shards see the same code.
  COMMIT: "0000000"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: callmemaybe
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: callmemaybe
spec:
  completionMode: Indexed
  # The N of --shard below has to be the same.
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: callmemaybe
          image: callmemaybe:0.1.0
          envFrom:
            - configMapRef:
                name: callmemaybe
          command: [bash, -ec]
          args:
            - |
              git clone --quiet "$REPOSITORY" project
              cd project
              git checkout --quiet "$COMMIT"
              # Indexes count from 0, and shards from 1. Status 1 means a bug, which the merge reports.
              shard=$((JOB_COMPLETION_INDEX + 1))
              callmemaybe gen --shard "$shard/8" --jobs 2 --time-limit 600 --out "/results/$COMMIT/shard-$shard" || [ $? = 1 ]
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: callmemaybe
