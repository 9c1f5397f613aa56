C     FACTORS A MATRIX THAT IS A PRODUCT, AND SOLVES A SYSTEM WITH IT.
      PROGRAM LU
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 600, LDA = 601)
      COMMON /WORK/ A(LDA,N), B(LDA,N), X(N)
      DO 40 KASE = 1, 3
         DO 20 J = 1, N
            DO 10 I = 1, N
               B(I,J) = 1D0 / (1 + KASE * ABS(I - J))
   10       CONTINUE
            X(J) = 1 + MOD(J, 7)
   20    CONTINUE
         CALL PRODCT(N, LDA, B, A)
         CALL FACTOR(N, LDA, A)
         CALL SOLVE(N, LDA, A, X)
         WRITE (*, 90) KASE, DOT(N, X, X), A(N,N)
   40 CONTINUE
   90 FORMAT (' CASE', I3, 1P, 2E22.12)
      END
