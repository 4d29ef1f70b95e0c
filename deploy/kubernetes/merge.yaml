# Apply this when the shards are done. It fails if there is a bug, or if a shard is missing.
apiVersion: batch/v1
kind: Job
metadata:
  name: callmemaybe-merge
spec:
  backoffLimit: 0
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
              callmemaybe merge "/results/$COMMIT"/shard-* --out "/results/$COMMIT/merged"
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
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
