      SUBROUTINE FACTOR(N, LDA, A)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(LDA,*)
      DO 30 K = 1, N - 1
         DO 10 I = K + 1, N
            A(I,K) = A(I,K) / A(K,K)
   10    CONTINUE
         DO 25 I = K + 1, N
            DO 20 J = K + 1, N
               A(I,J) = A(I,J) - A(I,K) * A(K,J)
   20       CONTINUE
   25    CONTINUE
   30 CONTINUE
      END

      SUBROUTINE SOLVE(N, LDA, A, X)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(LDA,*), X(*)
      DO 10 K = 1, N - 1
         CALL AXPY(N - K, -X(K), A(K+1,K), X(K+1))
   10 CONTINUE
      DO 20 K = N, 1, -1
         X(K) = X(K) / A(K,K)
         CALL AXPY(K - 1, -X(K), A(1,K), X)
   20 CONTINUE
      END
